"""From the demands of one sentence to drafts of rules."""
