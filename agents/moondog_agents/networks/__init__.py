"""Trained networks: their files, their ONNX graphs, and the ways between those and torch."""
