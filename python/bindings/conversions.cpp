#include "conversions.hpp"

namespace trompe::python {
namespace {

struct CellToPython {
  nb::object operator()(std::monostate /*missing*/) const { return nb::none(); }
  nb::object operator()(const std::string& text) const { return to_python_text(text); }
  nb::object operator()(auto number) const { return nb::cast(number); }
};

}  // namespace

std::shared_ptr<nb::object> share_object(nb::object object) {
  const auto drop = [](nb::object* shared) {
    if (const nb::gil_scoped_acquire gil; gil.is_valid()) {
      delete shared;
    }
  };
  return {new nb::object(std::move(object)), drop};
}

nb::bytes to_python_bytes(std::string_view bytes) {
  return nb::bytes(bytes.data(), bytes.size());
}

std::string_view view_bytes(const nb::bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}

nb::str to_python_text(std::string_view text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

Assignments to_assignments(const NamedValues& values) {
  Assignments assignments;
  for (const auto& [name, value] : values) {
    assignments.push_back({name, value});
  }
  return assignments;
}

nb::dict to_python_values(const ParameterValues& values) {
  nb::dict named;
  for (const auto& [name, value] : values.assignments()) {
    named[name.c_str()] = value;
  }
  return named;
}

nb::dict to_python_columns(const Table& table) {
  nb::dict columns;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    nb::list cells;
    for (const std::vector<Cell>& row : table.rows) {
      cells.append(std::visit(CellToPython(), row[column]));
    }
    columns[to_python_text(table.columns[column])] = cells;
  }
  return columns;
}

}  // namespace trompe::python
