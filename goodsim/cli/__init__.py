"""Commands for people, and the steps that rules call."""
