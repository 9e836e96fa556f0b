"""Turning IFC representations into meshes."""
