"""What is made from, and checked against, the .proto files."""
