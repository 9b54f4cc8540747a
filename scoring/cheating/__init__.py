"""Signs of cheating. They open cases, and never punish anyone by themselves."""
