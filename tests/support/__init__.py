"""What tests share: a scripted model, real servers, and an invented shop."""
