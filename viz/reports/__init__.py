"""What a sweep found, as a page of its own and in the dashboard's Lab tab."""

from .page import write_report as write_report
