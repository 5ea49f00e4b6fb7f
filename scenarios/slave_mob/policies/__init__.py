"""The built-in players of Slave Mob."""
