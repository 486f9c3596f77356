"""Fetch issues from GitHub, Gitea and GitLab."""
