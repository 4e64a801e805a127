"""Weights and rules learned from sentences, trees and preferred parses."""
