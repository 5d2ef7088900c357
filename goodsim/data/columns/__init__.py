"""What the columns of a table mean, and how they become numbers."""
