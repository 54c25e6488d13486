#include "support/csv.hpp"

#include "support/catch.hpp"
#include "support/checks.hpp"

namespace csv_tests {

using hestenes::testing::distance;
using support::Table;

template <class Read>
bool refused(std::string_view content, const std::string& words, Read read) {
  try {
    (void)read(Table("people.csv", content));
  } catch (const std::runtime_error& error) {
    return std::string(error.what()).find(words) != std::string::npos;
  }
  return false;
}

bool refused(std::string_view content, const std::string& words) {
  return refused(content, words, [](const Table& table) { return table.numbers("age"); });
}

TEST_CASE("a CSV file reads the same however it was saved", "[csv]") {
  const Table table("people.csv",
                    GENERATE(as<std::string>(),  //
                             "age,job\n31,clerk\n4.5,cook\n",
                             "\xEF\xBB\xBF"
                             "age,job\r\n31,clerk\r\n4.5,cook",
                             "age;job\r31;clerk\r4.5;cook\r", "age\tjob\n31\tclerk\n4.5\tcook\n",
                             "\n age , job ,\n+31, clerk ,\n,,\n45e-1,cook,\n\n",
                             "\"age\", \"job\"\n\"31\",\"clerk\"\n4.5,cook\n"));
  CHECK(table.names() == Table::Texts{"age", "job"});
  CHECK(distance(table.numbers("age"), {31, 4.5}) == 0);
  CHECK(table.text("job") == Table::Texts{"clerk", "cook"});
  CHECK((table.is_numeric("age") && !table.is_numeric("job")));
  CHECK(table.one_hot("job") == Eigen::MatrixXd::Identity(2, 2));
}

TEST_CASE("CSV names and categories match in any letter case", "[csv]") {
  const Table table("people.csv", "Age,JOB\n1,Cook\n2,cook\n");
  CHECK(table.categories("job") == Table::Texts{"cook"});
  CHECK(table.one_hot("job", {"COOK"}).sum() == 2);
}

TEST_CASE("neither a label nor the row numbers become features", "[csv]") {
  const Table table("people.csv", ",age,LABEL\n0,31,1\n1,45,0\n");
  CHECK(table.names_besides("label") == Table::Texts{"age"});
  CHECK((table.has("label") && !table.has("job")));
}

TEST_CASE("numbered CSV columns come in order and without look-alikes", "[csv]") {
  const Table table("tasks.csv", "y10,year,Y2,y,y1\n1,2,3,4,5\n");
  CHECK(table.numbered("y") == Table::Texts{"y1", "Y2", "y10"});
}

TEST_CASE("a CSV column of formatted numbers is no category", "[csv]") {
  const Table table("people.csv", "height;pay;school\n1,8;$1200;10th\n1,7;$900;9th\n");
  CHECK((table.is_numeric("height") && table.is_numeric("pay") && !table.is_numeric("school")));
}

TEST_CASE("a CSV column of two values refuses a third", "[csv]") {
  const Table table("people.csv", "sex,label\nmale,0.0\nFemale,1\n");
  CHECK(distance(table.binary("sex", "Female", "Male"), {1, 0}) == 0);
  CHECK(distance(table.binary("label"), {0, 1}) == 0);
  CHECK(distance(table.indicator("sex", "Female"), {0, 1}) == 0);

  const auto sex = [](const Table& people) { return people.binary("sex", "Female", "Male"); };
  CHECK(refused("sex,age\nMale,1\nM,2\n", "line 3 has 'M' in column 'sex', where Female or", sex));
  const auto cooks = [](const Table& people) { return people.indicator("job", "cook"); };
  CHECK(refused("job,age\nchef,1\nclerk,2\n", "needs 'cook' in some rows", cooks));
}

TEST_CASE("quoted CSV fields keep commas, quotes and line breaks", "[csv]") {
  const Table table("notes.csv", "id,note\n1,\"a, \"\"b\"\"\nc\"\n2,5\" disk\n3,\"\"\n");
  CHECK(table.text("note") == Table::Texts{"a, \"b\"\nc", "5\" disk", ""});
}

TEST_CASE("a faulty CSV file is refused with its line and cause", "[csv]") {
  CHECK(refused("age,job\n31,a\n\n\"4,5\",b\n", "line 4 has '4,5' in column 'age'"));
  CHECK(refused("age,job\nnan,a\n", "line 2 has 'nan'"));
  CHECK(refused("age,job\n31\n", "line 2 has 1 fields"));
  CHECK(refused("age,job\n31,\"a\n", "line 2 opens a quote"));
  CHECK(refused("People\nage,job\n31,a\n", "separated by commas"));
  CHECK(refused("age,age\n1,2\n", "two columns named 'age'"));
  CHECK(refused("years,job\n31,a\n", "no column 'age'"));
  CHECK(refused("age,job\n", "no rows"));
  CHECK(refused(std::string_view("a\0g\0e\0", 6), "not UTF-8"));
}

}  // namespace csv_tests
