"""The rule language: its grammar, its trees and its parser."""
