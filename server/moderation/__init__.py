"""Cases, the pages under /moderation, and what moderators do."""
