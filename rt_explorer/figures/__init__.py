"""Ray trees and frames as text, HTML and matplotlib figures. No widgets."""
