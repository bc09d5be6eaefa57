// A JSON tokeniser in the style of small embedded ones. Its null tests, its tests of the room left
// and the count of an escape's digits are public at times, and none of them ends a loop.
// RUN: sh %S/Inputs/unwound.sh %s %t 16
// RUN: pcfcc %s -o %t.pcf && not pcfrun %t.pcf --count 2>&1 | FileCheck %s
// CHECK: only a secret can end this loop {{.*}} pcf_bound
#include "../frontend/Inputs/compare.h"
#include <stddef.h>

enum { LENGTH = 16, ROOM = 5 };
enum { OBJECT = 1, ARRAY, STRING, WORD };
enum { NO_ROOM = -1, INVALID = -2, UNFINISHED = -3 };

typedef struct {
    signed char kind, start, end, parent;
} Token;

typedef struct {
    unsigned char at, used;
    signed char open;
} Parser;

static Token *new_token(Parser *parser, Token *tokens, size_t room, int kind, int start) {
    if (parser->used >= room) return NULL;
    Token *token = &tokens[parser->used++];
    *token = (Token){kind, start, -1, parser->open};
    return token;
}

static int is_hex(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f');
}

static int read_string(Parser *parser, const char *text, size_t length, Token *tokens, size_t room) {
    int start = ++parser->at;
    for (; parser->at < length && text[parser->at] != 0; parser->at++) {
        char c = text[parser->at];
        if (c == '"') {
            if (tokens == NULL) return 0;
            Token *token = new_token(parser, tokens, room, STRING, start);
            if (token == NULL) return NO_ROOM;
            token->end = parser->at;
            return 0;
        }
        if (c != '\\' || parser->at + 1 >= length || text[++parser->at] != 'u') continue;
        for (int i = 0; i < 4 && parser->at + 1 < length; i++)
            if (!is_hex(text[++parser->at])) return INVALID;
    }
    return UNFINISHED;
}

static int read_word(Parser *parser, const char *text, size_t length, Token *tokens, size_t room) {
    int start = parser->at;
    for (; parser->at < length && text[parser->at] != 0; parser->at++) {
        char c = text[parser->at];
        if (c == ',' || c == ' ' || c == ']' || c == '}') break;
        if (c < ' ') return INVALID;
    }
    parser->at--;
    if (tokens == NULL) return 0;
    Token *token = new_token(parser, tokens, room, WORD, start);
    if (token == NULL) return NO_ROOM;
    token->end = parser->at + 1;
    return 0;
}

static int parse(Parser *parser, const char *text, size_t length, Token *tokens, size_t room) {
    for (; parser->at < length && text[parser->at] != 0; parser->at++) {
        char c = text[parser->at];
        int status = 0;
        switch (c) {
        case '{':
        case '[':
            if (tokens == NULL) break;
            if (!new_token(parser, tokens, room, c == '{' ? OBJECT : ARRAY, parser->at))
                return NO_ROOM;
            parser->open = parser->used - 1;
            break;
        case '}':
        case ']':
            if (tokens == NULL) break;
            if (parser->used == 0) return INVALID;
            for (Token *token = &tokens[parser->used - 1];; token = &tokens[token->parent]) {
                if (token->end == -1) {
                    if (token->kind != (c == '}' ? OBJECT : ARRAY)) return INVALID;
                    token->end = parser->at + 1;
                    parser->open = token->parent;
                    break;
                }
                if (token->parent == -1) return INVALID;
            }
            break;
        case '"': status = read_string(parser, text, length, tokens, room); break;
        case ' ':
        case ':':
        case ',': break;
        default: status = read_word(parser, text, length, tokens, room);
        }
        if (status < 0) return status;
    }
    return parser->open == -1 ? parser->used : UNFINISHED;
}

static void run(void) {
    static const char samples[][LENGTH] = {
        "{\"a\":[1,true]}", "\"\\u00e9\\n\" 12", "[[[[[[]]]]]]", "[1}", "\"\\u0g\"", "{\"open", "",
    };
    for (size_t sample = 0; sample < COUNT(samples); sample++) {
        char text[LENGTH];
        for (int i = 0; i < LENGTH; i++) text[i] = secret(samples[sample][i]);
        Parser parser = {0, 0, -1};
        Token tokens[ROOM] = {0};
        int count = parse(&parser, text, LENGTH, tokens, ROOM);
        SHOW(count);
        for (int i = 0; i < ROOM; i++) SHOW(tokens[i].end);
    }
}
