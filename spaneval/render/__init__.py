"""Results as text. Renderers take numbers and return strings; they score nothing."""
