// Reads and writes the standard library's types, in any dialect from C++11 on.
#ifndef MINOS_CALLER_HPP
#define MINOS_CALLER_HPP

#include <array>
#include <map>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>
#if __cplusplus >= 201703L
#include <optional>
#include <string_view>
#endif

#include "caller.h"

namespace minos {

template <class T> using Plain = typename std::decay<T>::type;
template <bool holds> using If = typename std::enable_if<holds>::type;

// Members, so that each sees all the others.
struct Wire {
    template <class T> static If<std::is_integral<T>::value> get(T &number) { number = static_cast<T>(minos_int()); }
    template <class T> static If<std::is_floating_point<T>::value> get(T &number) { number = static_cast<T>(minos_float()); }
    static void get(char &letter) { letter = minos_text()[0]; }
    static void get(std::string &text) { text = minos_text(); }
    template <class A, class B> static void get(std::pair<A, B> &pair) {
        minos_int();
        get(pair.first);
        get(pair.second);
    }
    template <class... T> static void get(std::tuple<T...> &tuple) {
        minos_int();
        get_from<0>(tuple);
    }
    template <class T, std::size_t size> static void get(std::array<T, size> &array) {
        for (minos_long at = 0, count = minos_int(); at < count; at++) get(array.at(static_cast<std::size_t>(at)));
    }
    template <class T> static auto get(T &items) -> decltype(items.begin(), void()) {
        for (minos_long left = minos_int(); left > 0; left--) add(items, 0);
    }

    template <class T> static If<std::is_integral<T>::value> put(T number) {
        if (number > 0) minos_put_unsigned(static_cast<unsigned long long>(number));
        else minos_put_int(static_cast<minos_long>(number));
    }
    template <class T> static If<std::is_floating_point<T>::value> put(T number) { minos_put_float(static_cast<double>(number)); }
    static void put(bool truth) { minos_put_bool(truth); }
    static void put(char letter) { minos_put_letter(letter); }
    static void put(const char *text) { minos_put_text(text); }
    static void put(const std::string &text) { minos_put_bytes(text.data(), static_cast<minos_long>(text.size())); }
    template <class A, class B> static void put(const std::pair<A, B> &pair) {
        minos_put_count('l', 2);
        put(pair.first);
        put(pair.second);
    }
    template <class... T> static void put(const std::tuple<T...> &tuple) {
        minos_put_count('l', sizeof...(T));
        put_from<0>(tuple);
    }
    template <class T> static auto put(const T &items) -> decltype(items.begin(), void()) { put_all(items, 0); }

#if __cplusplus >= 201703L
    static void get(std::string_view &text) { text = minos_text(); }
    template <class T> static void get(std::optional<T> &optional) {
        if (!minos_null()) get(optional.emplace());
    }
    static void put(std::string_view text) { put(std::string(text)); }
    template <class T> static void put(const std::optional<T> &optional) {
        if (optional) put(*optional);
        else minos_put_text(nullptr);
    }
#endif

    template <class T, class Value = typename T::mapped_type> static void add(T &map, int) {
        typename T::key_type key;
        get(key);
        get(map[key]);
    }
    template <class T> static void add(T &items, long) {
        typename T::value_type item;
        get(item);
        items.insert(items.end(), std::move(item));
    }
    template <class T, class Value = typename T::mapped_type> static void put_all(const T &map, int) {
        minos_put_count('m', static_cast<minos_long>(map.size()));
        for (const auto &entry : map) put(entry.first), put(entry.second);
    }
    template <class T> static void put_all(const T &items, long) {
        minos_put_count('l', static_cast<minos_long>(items.size()));
        for (const typename T::value_type &item : items) put(item);
    }
    template <std::size_t at, class... T> static If<at == sizeof...(T)> get_from(std::tuple<T...> &) {}
    template <std::size_t at, class... T> static If<(at < sizeof...(T))> get_from(std::tuple<T...> &tuple) {
        get(std::get<at>(tuple));
        get_from<at + 1>(tuple);
    }
    template <std::size_t at, class... T> static If<at == sizeof...(T)> put_from(const std::tuple<T...> &) {}
    template <std::size_t at, class... T> static If<(at < sizeof...(T))> put_from(const std::tuple<T...> &tuple) {
        put(std::get<at>(tuple));
        put_from<at + 1>(tuple);
    }
};

}  // namespace minos

#endif
