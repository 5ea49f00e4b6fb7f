"""Terrain, walls, sight, streets, routes and the neighbour grid."""
