"""Reads the files of --output with VTK, and checks them against the equation.

The arguments are the command that starts fvmg, with its launcher if it has one.
"""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLImageDataReader

FVMG = sys.argv[1:]


def solve(options):
    """The image that VTK reads, and the finest size's entry in the result file."""
    with tempfile.TemporaryDirectory() as folder:
        fields, results = Path(folder, "fields.vti"), Path(folder, "results.json")
        files = ["--output", fields, "--json", results]
        command = [*FVMG, *options.split(), "--seconds", "0", *files]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        reader = vtkXMLImageDataReader()
        reader.SetFileName(str(fields))
        reader.Update()
        return reader.GetOutput(), json.loads(results.read_text())["results"][0]


def cells(image, name):
    """A cell array, indexed [k, j, i]."""
    shape = [points - 1 for points in reversed(image.GetDimensions())]
    return vtk_to_numpy(image.GetCellData().GetArray(name)).reshape(shape)


class FieldFile(unittest.TestCase):
    def test_norms_are_those_of_the_result_file(self):
        # On three ranks, the small grid leaves two idle.
        for options in ("--n 32", "--n 8", "--n 24 --box 8 --precision mixed"):
            with self.subTest(options):
                image, result = solve(options)
                self.assertEqual(image.GetNumberOfCells(), result["dof"])
                for name, key in (("rhs", "rhs_norm"), ("residual", "residual")):
                    norm = np.abs(cells(image, name)).max()
                    np.testing.assert_allclose(norm, result[key], rtol=1e-6)

    def test_every_cell_satisfies_the_seven_point_equation(self):
        problem = "--problem constant --order 2 --boundary periodic"
        for size, sides in (("48x16x32", (3, 1, 2)), ("32", (1, 1, 1))):
            with self.subTest(size):
                image, _ = solve(f"--n {size} {problem}")
                self.assertEqual(image.GetBounds()[1::2], sides)
                u, residual = cells(image, "solution"), cells(image, "residual")
                around = sum(np.roll(u, s, axis) for s in (-1, 1) for axis in range(3))
                a_u = (6 * u - around) / image.GetSpacing()[0] ** 2
                expected = cells(image, "rhs") - a_u
                np.testing.assert_allclose(residual, expected, atol=1e-12)
                self.assertGreater(np.abs(residual).max(), 1e-9)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
