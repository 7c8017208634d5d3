"""All that changes a conversation: post, attach, hand over, close. Every door calls these same functions."""
