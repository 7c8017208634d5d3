"""What the assistant knows besides orders: the shop's help, its skills, and notes about each customer."""
