// The command line and input files.
#include "app/sizes.hpp"
#include "app/values.hpp"
#include "support.hpp"

namespace fvmg {
namespace {

Method method_of(const std::string& command) { return options_of(command).settings.method; }

int width_of(const std::string& command, int ranks, bool gpu = false, int largest_that_fits = 1 << 16) {
  return choose_size(options_of(command), ranks, gpu, [&](Index3 n) { return n.i <= largest_that_fits; }).i;
}

TEST(Options, TwoNumbersPickTheSizeOfHpgmgAndTheOfficialLength) {
  EXPECT_EQ(width_of("7 8", 1), 256);
  EXPECT_EQ(width_of("7 8", 4), 384);
  EXPECT_EQ(width_of("4 1", 13 * 13 * 13), 12 * 16);  // 13 boxes across would not coarsen
  EXPECT_EQ(width_of("8 8", 32768), 16384);

  const RunLength length = options_of("7 8").length;
  EXPECT_EQ(length.solves, 10);
  EXPECT_EQ(length.seconds, 60);
  EXPECT_EQ(options_of("7 8 --seconds 2").length.seconds, 2);
  EXPECT_EQ(options_of("").length.seconds, 1);
}

TEST(Options, TheDefaultSizeSuitsTheBackEndAndShrinksUntilItFits) {
  EXPECT_EQ(width_of("", 1), 256);
  EXPECT_EQ(width_of("", 8), 256);
  EXPECT_EQ(width_of("", 64), 512);
  EXPECT_EQ(width_of("", 1, true), 512);
  EXPECT_EQ(width_of("", 8, true), 1024);
  EXPECT_EQ(width_of("", 1, true, 440), 384);
  EXPECT_EQ(width_of("--n 512", 1, true, 440), 512);  // to be refused, never shrunk
}

TEST(Options, IterativeMethodsImplyATolerance) {
  EXPECT_FALSE(method_of("").rtol);
  for (const char* command : {"--cycle v", "--cycle w", "--krylov cg", "--krylov bicgstab"}) {
    EXPECT_EQ(method_of(command).rtol, 1e-10) << command;
  }
  EXPECT_EQ(method_of("--krylov cg").cycle, Cycle::v);
  EXPECT_EQ(method_of("--krylov cg --cycle w").cycle, Cycle::w);
  EXPECT_EQ(method_of("--cycle v --rtol 1e-6").rtol, 1e-6);
  EXPECT_FALSE(method_of("--cycle v --cycles 3").rtol);
}

TEST(Options, ExtentsAndBoundariesAreReadByAxisOrFace) {
  EXPECT_EQ(options_of("--n 16x32X48").settings.domain.n, (Index3{16, 32, 48}));
  const Domain domain =
      options_of("--boundary neumann,dirichlet,periodic,periodic,dirichlet,neumann").settings.domain;
  EXPECT_EQ(domain.boundary[0][0], Boundary::neumann);
  EXPECT_EQ(domain.boundary[0][1], Boundary::dirichlet);
  EXPECT_TRUE(domain.periodic(1));
  EXPECT_EQ(domain.boundary[2][1], Boundary::neumann);
  for (const char* text :
       {"neumann", "periodic,neumann,dirichlet", "neumann,dirichlet,neumann,neumann,neumann,neumann"}) {
    EXPECT_EQ(to_text(read_boundaries(text)), text);
  }
}

TEST(Options, BadNumbersAreRefusedByName) {
  for (const std::string flag :
       {"--n", "--order", "--sweeps", "--levels", "--cycles", "--rtol", "--max-iterations", "--box",
        "--cpu-threshold", "--warmup", "--solves", "--seconds", "--ranks"}) {
    for (const char* value : {"-1", "nan", "inf", "1e999", "99999999999999999999", "many", "1,5", "8q"}) {
      expect_refusal(flag + " " + value, flag);
    }
    const bool zero_has_a_meaning = flag == "--cpu-threshold" || flag == "--warmup" || flag == "--seconds";
    if (!zero_has_a_meaning) expect_refusal(flag + " 0", flag);
    expect_refusal(flag, flag);
  }
  expect_refusal("--sweeps 2.5", "--sweeps");
  expect_refusal("--rtol 1", "--rtol");
  expect_refusal("3 8", "log2-box");
  expect_refusal("7 0", "boxes-per-rank");
}

TEST(Options, BadWordsAreRefusedByName) {
  for (const std::string flag : {"--backend", "--kernels", "--gpu-aware-mpi", "--problem", "--equation",
                                 "--boundary", "--smoother", "--cycle", "--krylov", "--precision"}) {
    expect_refusal(flag + " other", flag + ": 'other' is not one of");
  }
  expect_refusal("--n 16x16", "--n");
  expect_refusal("--boundary periodic,neumann", "--boundary");
  expect_refusal("--boundary periodic,neumann,neumann,neumann,neumann,neumann", "--boundary");
  expect_refusal("--cycels 3", "--cycels");
  expect_refusal("--n 16 --n 32", "--n");
  expect_refusal("7 8 9", "9");
}

TEST(Options, OptionsThatWouldDoNothingAreRefused) {
  expect_refusal("--cycles 2 --rtol 1e-6", "--cycles and --rtol");
  expect_refusal("--cycle v --cycles 2 --max-iterations 5", "--max-iterations");
  expect_refusal("--max-iterations 5", "--max-iterations");
  expect_refusal("--cycle w --levels 2", "--cycle");
  expect_refusal("7 8 --n 64", "--n");
  expect_refusal("7", "boxes-per-rank");
  expect_refusal("--ranks 4", "--ranks");
  expect_refusal("--dry-run --json plan.json", "--json");
  expect_refusal("--kernels plain --tile 32x8", "--tile");
  expect_refusal("--backend cpu --tile 32x8", "--tile");
  expect_refusal("--backend cpu --cpu-threshold 777", "--cpu-threshold");
  expect_refusal("--backend cpu --gpu-aware-mpi off", "--gpu-aware-mpi");
}

TEST(InputFile, ReadsTheSameHoweverItWasSaved) {
  const Scratch scratch;
  for (const char* text : {
           "n = 48\nsmoother = \"jacobi\"\ncpu-threshold = 512\nboundary = \"periodic,neumann,neumann\"\n",
           "n = 48\r\nsmoother = \"jacobi\"\r\ncpu-threshold = 512\r\nboundary = "
           "\"periodic,neumann,neumann\"\r\n",
           "# old Mac\rn = 48\rsmoother = 'jacobi'\rcpu-threshold = 512\rboundary = "
           "'periodic,neumann,neumann'",
           "\xEF\xBB\xBFn=48\nsmoother=jacobi\ncpu-threshold=512\nboundary=periodic,neumann,neumann",
           "\tn\t=\t48\t\n\n smoother = \"jacobi\" # a, b\ncpu_threshold = 512#c\n"
           "boundary = [\"periodic\", \"neumann\", \"neumann\"]  # x, y, z\n",
           "N = \"48x48x48\"\nSmoother = \"JACOBI\"\nCPU_THRESHOLD = 512\nboundary = \"Periodic, Neumann, "
           "Neumann\"\n",
       }) {
    SCOPED_TRACE(text);
    const Settings settings = options_of("--input " + scratch.write("case.toml", text)).settings;
    EXPECT_EQ(settings.domain.n, uniform(48));
    EXPECT_EQ(settings.method.smoother, Smoother::jacobi);
    EXPECT_EQ(settings.execution.cpu_threshold, 512);
    EXPECT_EQ(to_text(settings.domain.boundary), "periodic,neumann,neumann");
  }
}

TEST(InputFile, FlagsOverrideItsKeysAndTheirAlternatives) {
  const Scratch scratch;
  const std::string input = "--input " + scratch.write("case.toml", "n = 48\norder = 2\nrtol = 1e-6\n");
  const Options options = options_of("--n 32 --cycles 3 " + input);
  EXPECT_EQ(options.settings.domain.n, uniform(32));
  EXPECT_EQ(options.settings.method.order, 2);
  EXPECT_EQ(options.settings.method.cycles, 3);
  EXPECT_FALSE(options.settings.method.rtol);
  EXPECT_EQ(width_of("5 8 " + input, 1), 64);
}

TEST(InputFile, MistakesNameTheFileTheLineAndTheCause) {
  const Scratch scratch;
  const std::pair<std::string, std::string> mistakes[] = {
      {"n = 16\nsmother = \"gsrb\"\n", ":2: unknown key 'smother'"},
      {"n = 16\nn = 16\n", ":2: the key 'n' is repeated"},
      {"max-iterations = 5\r\nn = 16\r\nmax_iterations = 6\r\n", ":3: the key 'max_iterations' is repeated"},
      {"sweeps = \"six\"\n", ":1: --sweeps: 'six' is not a whole number"},
      {"sweeps = true\n", ":1: --sweeps: 'true' is not a whole number"},
      {"sweeps =\n", ":1: --sweeps"},
      {"seconds = 0,5\n", ":1: --seconds: '0,5' is not a number"},
      {"order =\u00A02\n", ":1: --order: '\u00A02' is not one of 4, 2; the line has a no-break space"},
      {"dry-run = \"perhaps\"\n", ":1: "},
      {"[method]\norder = 2\n", ":1: expected `key = value`"},
      {"n=\n", ":1: expected `key = value`"},
      {"json\n", ":1: expected `key = value`"},
      {"json = \"run#1.json\"\n", ":1: a quote is not closed"},
      {"", ": the file sets no option"},
      {"input = \"other.toml\"\n", ":1: unknown key 'input'"},
      {"n = 16\nranks = 4\n", ":2: ranks is for --dry-run"},
      {std::string("n\0 \0=\0 \08\0", 10), ": not UTF-8 text"},
      {std::string(1'000'001, '#'), ": an input file has at most 1 MB"},
  };
  for (const auto& [text, message] : mistakes) {
    expect_refusal("--input " + scratch.write("case.toml", text), "case.toml" + message);
  }
  expect_refusal("--input " + scratch.path("absent.toml"), "absent.toml: No such file");
  expect_refusal("--input " + scratch.path(""), "Is a directory");
}

}  // namespace
}  // namespace fvmg
