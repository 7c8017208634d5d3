"""Benchmarks, run by hand. They use the tests' servers, which need Django set up."""

import os

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()
