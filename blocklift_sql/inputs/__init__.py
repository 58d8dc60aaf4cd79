"""What users give us: settings, project files, sources, and the roles that their columns play."""
