"""What narrows a demand within its own sentence, as terms and limits."""
