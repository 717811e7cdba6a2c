"""What an action is worth. Arrays in, arrays out."""
