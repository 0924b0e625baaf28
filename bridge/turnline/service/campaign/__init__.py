"""What a table keeps from fight to fight: its characters, its library and its name."""
