"""What only the published experiments need."""
