// Turning keyword arguments into the fields of an options struct.
#pragma once

#include "call.h"

// The value, from `first` to `last`, that the library calls `name`.
template <class Enum, class Namer>
Enum choose(const char *what, const std::string &name, Namer name_of, Enum first, Enum last) {
    std::string known;
    for (int value = first; value <= last; value++) {
        if (name == name_of(static_cast<Enum>(value)))
            return static_cast<Enum>(value);
        known += std::string(value == first ? "" : ", ") + name_of(static_cast<Enum>(value));
    }
    fail(SPR_ERROR_ARGUMENT,
         std::string("there is no ") + what + " '" + name + "'; choose from " + known);
}

// The same among the values from 0 that have a name, so that a new one needs no change here.
template <class Enum>
Enum choose(const char *what, const std::string &name, const char *(*name_of)(Enum)) {
    int count = 0;
    while (name_of(static_cast<Enum>(count)))
        count++;
    return choose(what, name, name_of, Enum{}, static_cast<Enum>(count - 1));
}

// For an enum that counts from 0, and that the library has no names for.
template <class Enum>
Enum choose(const char *what, const std::string &name, std::initializer_list<const char *> names) {
    return choose(
        what, name, [&](Enum value) { return names.begin()[value]; }, Enum{},
        static_cast<Enum>(names.size() - 1));
}

// A keyword that is absent or None leaves its field as it is.
class Keywords {
public:
    explicit Keywords(const nb::dict &given)
        : left_(nb::steal<nb::dict>(PyDict_Copy(given.ptr()))) {}

    template <class T>
    bool take(const char *name, T &field) {
        known_ += std::string(known_.empty() ? "" : ", ") + name;
        const nb::object value = left_.attr("pop")(name, nb::none());
        if (!value.is_none() && !nb::try_cast(value, field))
            fail(SPR_ERROR_ARGUMENT, std::string(name) + " cannot be " + nb::repr(value).c_str());
        return !value.is_none();
    }

    template <class Enum, class... Names>
    void take_choice(const char *name, Enum &field, Names... names) {
        if (std::string word; take(name, word))
            field = choose<Enum>(name, word, names...);
    }

    template <class Enum>
    void take_choice(const char *name, Enum &field, std::initializer_list<const char *> names) {
        if (std::string word; take(name, word))
            field = choose<Enum>(name, word, names);
    }

    void refuse_others() const {
        if (left_.size() > 0)
            fail(SPR_ERROR_ARGUMENT, std::string("there is no option ") +
                                         nb::repr((*left_.begin()).first).c_str() +
                                         "; choose from " + known_);
    }

private:
    nb::dict left_;
    std::string known_;
};

// The result points to `products`, if that is given and `calls` is among the keywords.
spr_reorder_options reorder_options(const nb::dict &given, spr_plan_options *products = nullptr);
