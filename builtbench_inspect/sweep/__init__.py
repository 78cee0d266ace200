"""Scheduled runs of several models: resumed, capped, reported and watched for change."""
