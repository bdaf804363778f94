// P4-16, including some constructs that are parsed only so that they can be refused by name.
// The parser reads what Preprocessor and ProgramParser make of the lexer's tokens: no directives or line
// ends, only the annotations that have a meaning here, TYPE_NAME for the names of declared types,
// and OPEN_TYPES for a '<' that one of those, or a built-in type, follows.
grammar P4;

tokens { TYPE_NAME, OPEN_TYPES }

program : (declaration | ';')* EOF ;

declaration : annotation* declared ;

declared
    : 'const' type name '=' expression ';'                                           # constantDeclaration
    | kind=('header' | 'header_union' | 'struct') name typeParameters? '{' field* '}' # structDeclaration
    | 'enum' type? name '{' enumMember (',' enumMember)* ','? '}'                    # enumDeclaration
    | kind=('error' | 'match_kind') '{' name (',' name)* ','? '}'                    # namesDeclaration
    | kind=('typedef' | 'type') (type | declared) name ';'                           # typedefDeclaration
    | 'extern' name typeParameters? '{' method* '}'                                  # externDeclaration
    | 'extern' prototype ';'                                                         # externFunction
    | 'action' name parameters block                                                 # actionDeclaration
    | 'table' name '{' (annotation* property)* '}'                                   # tableDeclaration
    | 'value_set' typeArguments '(' expression ')' name ';'                           # valueSetDeclaration
    | kind=('parser' | 'control' | 'package') name typeParameters? parameters
        (';' | parameters? '{' declaration* (state+ | 'apply' block) '}')            # blockDeclaration
    | type arguments name ('=' '{' declaration* '}')? ';'                            # instanceDeclaration
    | prototype block                                                                # functionDeclaration
    | type name ('=' expression)? ';'                                                # variableDeclaration
    ;

annotation : '@' name ('(' expression (',' expression)* ')')? ;
field : annotation* type name ';' ;
enumMember : name ('=' expression)? ;
method : annotation* (name parameters | 'abstract'? prototype) ';' ;
prototype : type name typeParameters? parameters ;
typeParameters : ('<' | OPEN_TYPES) name (',' name)* '>' ;
parameters : '(' (parameter (',' parameter)*)? ')' ;
parameter : annotation* direction=('in' | 'out' | 'inout')? type name ('=' expression)? ;

type : (knownType | '.'? ID typeArguments?) ('[' expression ']')? ;
knownType
    : base=('bit' | 'int' | 'varbit') ('<' (INTEGER | name | '(' expression ')') '>')?
    | base=('bool' | 'error' | 'string' | 'void' | 'match_kind' | '_')
    | base=('tuple' | 'list') typeArguments
    | '.'? TYPE_NAME typeArguments?
    ;
typeArguments : ('<' | OPEN_TYPES) (type (',' type)*)? '>' ;

property
    : 'key' '=' '{' keyElement* '}'                                                  # keyProperty
    | 'actions' '=' '{' (actionElement ';')* '}'                                     # actionsProperty
    | constant='const'? 'entries' '=' '{' entry* '}'                                 # entriesProperty
    | constant='const'? (ID | TYPE_NAME) '=' expression ';'                          # valueProperty
    ;
keyElement : expression ':' name annotation* ';' ;
actionElement : annotation* expression ;
entry : 'const'? (priority=ID '=' expression ':')? keyset ':' action=expression annotation* ';' ;

state : annotation* 'state' name '{' statement* transition? '}' ;
transition
    : 'transition' (name ';' | 'select' '(' (expression (',' expression)*)? ')' '{' selectCase* '}')
    ;
selectCase : keyset ':' name ';' ;
keyset : pattern | '(' pattern (',' pattern)* ')' ;
pattern : 'default' | expression (op=('&&&' | '..') expression)? ;

block : annotation* '{' statement* '}' ;
statement
    : block                                                                          # blockStatement
    | 'if' '(' expression ')' statement ('else' statement)?                          # ifStatement
    | 'switch' '(' expression ')' '{' switchCase* '}'                                # switchStatement
    | 'return' expression? ';'                                                       # returnStatement
    | 'exit' ';'                                                                     # exitStatement
    | ';'                                                                            # emptyStatement
    | jump=('break' | 'continue') ';'                                                # jumpStatement
    | annotation* 'for' '(' start=steps? ';' expression? ';' next=steps? ')' statement # forStatement
    | annotation* 'for' '(' type name 'in' expression ('..' expression)? ')' statement # forInStatement
    | step ';'                                                                       # stepStatement
    ;
steps : step (',' step)* ;
step
    : annotation* constant='const'? type name ('=' expression)?                      # variableStep
    | expression (assignment expression)?                                            # expressionStep
    ;
assignment : '=' | '+=' | '-=' | '*=' | '/=' | '%=' | '&=' | '|=' | '^=' | '<<=' | '>' '>=' | '|+|=' | '|-|=' ;
switchCase : ('default' | expression) ':' block? ;

expression
    : INTEGER                                                                        # integer
    | value=('true' | 'false')                                                       # boolean
    | STRING                                                                         # string
    | '_'                                                                            # dontCare
    | 'error' '.' name                                                               # errorMember
    | global='.'? name                                                               # reference
    | '{' (argument (',' argument)* ','?)? '}'                                       # list
    | expression '.' name                                                            # member
    | expression '[' expression (slice=(':' | '+:') expression)? ']'                 # index
    | expression (OPEN_TYPES type (',' type)* '>')? arguments                        # call
    | '(' knownType ')' expression                                                   # cast
    | '(' expression ')'                                                             # parenthesized
    | op=('!' | '~' | '-' | '+') expression                                          # unary
    | expression op=('*' | '/' | '%') expression                                     # binary
    | expression op=('+' | '-' | '|+|' | '|-|' | '++') expression                    # binary
    | expression (op='<<' | op='>' shift='>') expression                             # binary
    | expression op='&' expression                                                   # binary
    | expression op='^' expression                                                   # binary
    | expression op='|' expression                                                   # binary
    | expression op=('<' | '>' | '<=' | '>=') expression                             # binary
    | expression op=('==' | '!=') expression                                         # binary
    | expression op='&&' expression                                                  # binary
    | expression op='||' expression                                                  # binary
    | <assoc=right> expression '?' expression ':' expression                         # conditional
    ;
arguments : '(' (argument (',' argument)*)? ')' ;
argument : (name '=')? expression ;

name : ID | TYPE_NAME | 'apply' | 'key' | 'actions' | 'state' | 'entries' | 'type' | 'list'
    | 'for' | 'break' | 'continue' ;

INTEGER : [0-9] [0-9a-zA-Z_]* ;
ID : [a-zA-Z_] [0-9a-zA-Z_]* ;
STRING : '"' (~["\\] | '\\' .)* '"' ;
OPEN_STRING : '"' (~["\\] | '\\' .)* '\\'? EOF ;
ELLIPSIS : '...' ;
PASTE : '##' ;
HASH : '#' ;
NEWLINE : '\n' ;
SPACE : ([ \t\r\f]+ | '\\' '\r'? '\n') -> skip ;
COMMENT : ('//' ~'\n'* | '/*' .*? '*/') -> skip ;
OPEN_COMMENT : '/*' (~'*' | '*'+ ~[*/])* '*'* EOF ;
UNKNOWN : . ;
