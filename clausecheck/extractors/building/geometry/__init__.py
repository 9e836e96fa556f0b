"""Meshes in world metres, and what can be asked of them: neighbours, rays, sections."""
