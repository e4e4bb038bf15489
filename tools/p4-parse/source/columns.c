// Finds each token's column in the user's line, though cpp collapses blanks, drops comments and expands
// macros.
#include "source.h"

static bool same_spelling(const Token *a, const Token *b) {
    return a->size == b->size && memcmp(a->start, b->start, a->size) == 0;
}

// The index after the macro at `index` and its arguments.
static uint32_t after_macro(TokenList written, uint32_t index) {
    index++;
    for (uint32_t depth = 0; index < written.len && (depth || written.at[index].kind == T_LPAREN); index++) {
        depth += written.at[index].kind == T_LPAREN;
        if (written.at[index].kind == T_RPAREN && --depth == 0)
            return index + 1;
    }
    return index;
}

// A token that is not the next one written came from a macro, and takes that macro's column.
static void align_with_macros(TokenList written, Token *tokens, uint32_t count) {
    uint32_t next = 0, macro = 0;
    bool in_macro = false;
    for (uint32_t i = 0; i < count; i++) {
        if (next < written.len && same_spelling(&tokens[i], &written.at[next])) {
            tokens[i].pos.column = written.at[next++].pos.column;
            in_macro = false;
            continue;
        }
        if (!in_macro && next < written.len && written.at[next].kind == T_NAME) {
            macro = next;
            next = after_macro(written, next);
        }
        in_macro = true;
        tokens[i].pos.column = written.at[macro].pos.column;
    }
}

static void align(const char *line, const char *rest, Token *tokens, uint32_t count) {
    TokenList written = {0};
    for (Token token = scan_token(rest); token.kind != T_END; token = scan_token(token.start + token.size)) {
        token.pos.column = (uint32_t)(token.start - line) + 1;
        PUSH(written, token);
    }
    if (!written.len)
        return;
    for (; count && written.len > 1 && same_spelling(&tokens[count - 1], &LAST(written)); written.len--)
        tokens[--count].pos.column = LAST(written).pos.column;
    align_with_macros(written, tokens, count);
}

void restore_columns(const SourceFile *file, Token *tokens, uint32_t count) {
    const Pos first = tokens[0].pos;
    if (first.line == 0 || first.line > file->lines.len)
        return;
    // cpp keeps the column of a line's first token, which may follow the end of a comment.
    const char *line = file->lines.at[first.line - 1], *rest = line;
    while (rest < line + first.column - 1 && *rest && *rest != '\n')
        rest++;
    uint32_t done = 0;
    for (; done < count; done++) {
        const Token written = scan_token(rest);
        if (!same_spelling(&written, &tokens[done]))
            break;
        tokens[done].pos.column = (uint32_t)(written.start - line) + 1;
        rest = written.start + written.size;
    }
    if (done < count) {
        const ArenaMark mark = arena_mark();
        align(line, rest, tokens + done, count - done);
        arena_release(mark);
    }
}
