"""The frame reader: what a passage does, what it limits, and in which cases."""
