"""The explorer without its widgets: state, undo, the render loop, and what each control does."""
