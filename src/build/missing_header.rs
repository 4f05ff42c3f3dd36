//! `<bits/stdc++.h>` for the toolchains that lack it. Judges have it, since they use GCC's library, and a Mac does not.

use std::path::Path;

use crate::source::PreparedSource;

pub(super) const NAME: &str = "bits/stdc++.h";
const FOLDER: &str = "assize_gcc";
const HEADERS: &str = "algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv \
    chrono cinttypes climits clocale cmath compare complex concepts condition_variable csetjmp csignal cstdarg \
    cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype deque exception forward_list fstream \
    functional future initializer_list iomanip ios iostream istream iterator limits list locale map \
    memory mutex new numbers numeric optional ostream queue random ranges ratio regex \
    set span sstream stack stdexcept streambuf string string_view system_error thread tuple type_traits \
    typeindex typeinfo unordered_map unordered_set utility valarray variant vector";

/// What contest programs use of GCC's own additions.
const ADDITIONS: &str = "#ifdef _LIBCPP_VERSION
namespace std {
template <class T> T assize_gcd(T a, T b) { return b == 0 ? a : assize_gcd(b, T(a % b)); }
inline int __lg(unsigned long long n) { return 63 - __builtin_clzll(n); }
}
#define __gcd assize_gcd
#endif
";

/// Adds the header, if the compiler's `message` says that it is missing. Returns whether it did.
pub(super) fn supply(prepared: &mut PreparedSource, message: &str) -> bool {
    let path = Path::new(FOLDER).join(NAME);
    let is_missing = [format!("'{NAME}' file not found"), format!("{NAME}: No such file")];
    if prepared.files.contains_key(&path) || !is_missing.iter().any(|words| message.contains(words)) {
        return false;
    }
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    let text = String::from_iter(HEADERS.split(' ').map(include));
    prepared.files.insert(path, format!("#pragma once\n{text}{ADDITIONS}").into());
    prepared.flags.push(format!("-idirafter./{FOLDER}"));
    prepared.note(format!("this compiler has no <{NAME}>, so the standard headers take its place"));
    true
}
