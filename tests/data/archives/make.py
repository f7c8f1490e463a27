"""Writes the files in this folder with openpyxl, XlsxWriter and zipfile. Each holds one table."""

import datetime
import zipfile
from pathlib import Path

import openpyxl
import xlsxwriter

HERE = Path(__file__).parent
ROWS = [(0, 1), (0.5, 1.25), (1, -2)]


def with_openpyxl(name: str, rows: list[tuple[object, ...]]) -> None:
    book = openpyxl.Workbook()
    book.create_sheet("Notes").append(["We let go at 3 cm"])
    sheet = book.create_sheet("Run 1")
    for row in [("Run 1 of 2",), (), *rows]:
        sheet.append(row)
    book.save(HERE / name)


def with_xlsxwriter(name: str, saves_values: bool) -> None:
    with xlsxwriter.Workbook(HERE / name) as book:
        sheet = book.add_worksheet()
        sheet.write("B2", "Time (mm:ss)")
        sheet.write_rich_string("C2", book.add_format({"italic": True}), "x", " (cm)")
        clock = book.add_format({"num_format": "mm:ss.000"})
        for row, (t, x) in enumerate(ROWS, 2):
            sheet.write(row, 1, t / 86400, clock)
            sheet.write_formula(row, 2, f"=100*{x}", None, 100 * x if saves_values else 0)
        chart = book.add_chart({"type": "scatter"})
        chart.add_series({"categories": "=Sheet1!B3:B5", "values": "=Sheet1!C3:C5"})
        book.add_chartsheet().set_chart(chart)


def like_phyphox() -> None:
    table = "".join(f"{t:.9E};{x:.9E}\n" for t, x in ROWS).replace(".", ",")
    with zipfile.ZipFile(HERE / "phyphox.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("Light.csv", '"Time (s)";"Illuminance (lx)"\n0,0;40,5\n0,5;41,5\n')
        archive.writestr("Raw Data.csv", '"Time (s)";"x (m)"\n' + table + "NaN;NaN\n")
        archive.writestr("meta/device.csv", '"property";"value"\n"version";"1.1.16"\n')
        archive.writestr("meta/time.csv", '"event";"experiment time";"system time"\n"START";0;1\n')


def main() -> None:
    start = datetime.datetime(2024, 3, 1, 23, 59, 59, 500000)
    stamped = [(start + datetime.timedelta(seconds=t), x) for t, x in ROWS]
    with_openpyxl("openpyxl.xlsx", [("t", "x"), *ROWS])
    with_openpyxl("openpyxl-instants.xlsx", [("t", "x"), *stamped])
    with_openpyxl("openpyxl-no-values.xlsx", [("t", "x"), *((t, f"={x}") for t, x in ROWS)])
    with_xlsxwriter("xlsxwriter.xlsx", saves_values=True)
    with_xlsxwriter("xlsxwriter-no-values.xlsx", saves_values=False)
    like_phyphox()


if __name__ == "__main__":
    main()
