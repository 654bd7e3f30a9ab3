"""The Open-PSA Model Exchange Format: fault trees, event trees and their numbers."""
