"""From sequences to edit distances and edit scripts."""
