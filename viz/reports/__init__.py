"""What a sweep found, as a page of its own and as the dashboard's Lab tab."""

from .page import write_report as write_report
