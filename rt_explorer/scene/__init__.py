"""What users describe. Every class here is an immutable, validated value."""
