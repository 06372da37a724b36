"""Both ways to install, used from outside the checkout. They share docs/installing.md's build folders."""

import json

import pytest

# A user of the library must need none of these.
WITHOUT_THE_PROGRAMS_PACKAGES = " ".join(
    f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("CLI11", "fmt", "nlohmann_json", "GTest")
)


@pytest.mark.parametrize(
    ("generator", "unpack"),
    [
        ("TGZ", "mkdir usr && tar -xf fvmg-*.tar.gz -C usr --strip-components=1"),
        ("DEB", "apt-get install --simulate ./fvmg_*.deb && dpkg-deb --extract fvmg_*.deb ."),
    ],
    ids=["TGZ", "DEB"],
)
def test_a_package_works_without_the_checkout(shell, checkout, tmp_path, generator, unpack):
    shell(f"""
        cmake --preset package
        cmake --build build-package
        cpack --config build-package/CPackConfig.cmake -G {generator} -B {tmp_path}
    """)
    hidden = checkout.rename(checkout.with_name("hidden"))
    checkout.mkdir()
    try:
        shell(f"""
            cd {tmp_path}
            rm -r _CPack_Packages
            {unpack}
            usr/bin/fvmg --input usr/share/fvmg/inputs/quick.toml --json result.json
            usr/bin/fvmg-study strong study --n 32 --ranks 1 2 -- --seconds 0
            usr/bin/fvmg-plot strong study -o strong.png
            cmake -S usr/share/fvmg/examples -B example -DCMAKE_PREFIX_PATH=$PWD/usr \\
                {WITHOUT_THE_PROGRAMS_PACKAGES}
            cmake --build example
            example/fvmg_example
        """)
    finally:
        hidden.replace(checkout)
    result = json.loads((tmp_path / "result.json").read_text())
    assert result["valid"] and result["build"]["optimised"]
    assert "-march" not in result["build"]["flags"] and "-mcpu" not in result["build"]["flags"]
    assert (tmp_path / "strong.png").stat().st_size > 0


def test_fetch_content_builds_the_library_from_a_git_url(shell, tmp_path):
    shell(f"""
        cmake -S examples -B build-fetched -DCMAKE_BUILD_TYPE=Release -DFVMG_GIT_URL="file://$PWD" \\
            {WITHOUT_THE_PROGRAMS_PACKAGES}
        cmake --build build-fetched
        cp build-fetched/fvmg_example {tmp_path}
        cd {tmp_path}
        ./fvmg_example
    """)
