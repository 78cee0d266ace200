"""Seeded canonical inputs."""
