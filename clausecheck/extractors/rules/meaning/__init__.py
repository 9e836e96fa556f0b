"""What each quantity means: its role, its comparator and its measure."""
