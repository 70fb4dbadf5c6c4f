/* Reads the triangles of an STL or OBJ file, whichever the content shows. */
#pragma once

#include "io/formats/source.h"
#include "scene/mesh_file.h"

/* Reads from any source in one pass. The request's path is not used. */
carom_status mesh_file_parse(const ByteSource *source, const MeshRequest *request, MeshFile *mesh, Fault *fault);

/* A MeshFileReader. It is defined in formats/input_file.c, which a build without files replaces. */
carom_status mesh_file_read(const MeshRequest *request, MeshFile *mesh, Fault *fault);

/* A MeshFileReader for which the path is the name of a mesh in scenes/meshes/. */
carom_status example_mesh_read(const MeshRequest *request, MeshFile *mesh, Fault *fault);
