"""What a street's crowd does when left alone, worked out for all rows at once."""
