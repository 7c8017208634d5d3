"""Drafts a reply for a member of staff. It reads, it is logged, and it changes nothing."""
