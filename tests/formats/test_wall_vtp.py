"""VTK reads the files that test_wall_vtp.c holds the writer of walls to."""

from pathlib import Path

import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import VTK_LINE, VTK_POLY_LINE, VTK_TRIANGLE
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

CELLS = {
    "triangles": [(VTK_TRIANGLE, [0, 1, 2]), (VTK_TRIANGLE, [0, 2, 3])],
    "polylines": [(VTK_POLY_LINE, [0, 1, 2, 0]), (VTK_LINE, [2, 3])],
}


@pytest.mark.parametrize("name", CELLS)
def test_vtk_reads_walls(name: str) -> None:
    reader = vtkXMLPolyDataReader()
    reader.SetFileName(str(Path(__file__).parent / "walls" / f"{name}.vtp"))
    reader.Update()
    walls = reader.GetOutput()
    assert vtk_to_numpy(walls.GetPoints().GetData()).tolist() == [[0, 0, 0], [1, 0, 0], [1, 0.1, 0], [0, 1, -3]]
    cells = (walls.GetCell(i) for i in range(walls.GetNumberOfCells()))
    found = [(cell.GetCellType(), [cell.GetPointId(k) for k in range(cell.GetNumberOfPoints())]) for cell in cells]
    assert found == CELLS[name]
    assert vtk_to_numpy(walls.GetCellData().GetScalars("wall")).tolist() == [1, 7]
    assert walls.GetFieldData().GetArray("TimeValue").GetValue(0) == 2.5
