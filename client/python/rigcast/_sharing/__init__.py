"""Links to rigs, and rigs in notebooks."""
