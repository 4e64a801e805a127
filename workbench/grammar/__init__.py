"""Rules, trees and sentences, and their text."""
