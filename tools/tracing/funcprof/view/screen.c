// SPDX-License-Identifier: GPL-2.0
/* The full-screen view of top. */
#include <curses.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "view/histogram.h"
#include "view/screen.h"
#include "view/summary.h"

#define ESCAPE 27
#define DELETE 127
#define ESCAPE_DELAY_MS 50
#define NO_COLUMN ((size_t)-1)

struct screen {
	SCREEN *terminal;
	struct termios modes;		/* as they were */
	struct function_view view;
	struct profile *interval;	/* NULL until the first has passed */
	struct function_table table;
	size_t selected, first;		/* the row with the cursor, and the top row */
	int line;			/* where to draw next */
	bool paused, typing;
	char search[64];
	/* The function whose histogram is open: the one symbol of a profile. */
	struct profile *opened;
};

struct screen *funcprof_screen_open(const struct function_view *view)
{
	struct termios modes = {};
	struct screen *screen;
	SCREEN *terminal;

	tcgetattr(STDIN_FILENO, &modes);
	terminal = newterm(NULL, stdout, stdin);
	if (!terminal) {
		funcprof_print_error("cannot drive the terminal '%s': it is not in terminfo\n%s",
				     getenv("TERM") ?: "", "Set TERM, or use --batch.");
		return NULL;
	}
	funcprof_mute(true);
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, true);
	nodelay(stdscr, true);
	set_escdelay(ESCAPE_DELAY_MS);

	screen = funcprof_calloc(1, sizeof(*screen));
	screen->terminal = terminal;
	screen->modes = modes;
	screen->view = *view;
	screen->view.search = screen->search;
	funcprof_screen_update(screen, NULL);
	return screen;
}

void funcprof_screen_close(struct screen *screen)
{
	pid_t owner = tcgetpgrp(STDIN_FILENO);

	endwin();
	/* ncurses sets the modes through stdout, whose place the spool has taken by now. */
	if (owner < 0 || owner == getpgrp())
		tcsetattr(STDIN_FILENO, TCSANOW, &screen->modes);
	delscreen(screen->terminal);
	funcprof_mute(false);
	funcprof_function_table_free(&screen->table);
	funcprof_profile_free(screen->interval);
	funcprof_profile_free(screen->opened);
	free(screen);
}

/* Cut at the right edge, and in ASCII, whatever the text holds. */
static void put_text(int y, int x, const char *text)
{
	for (; *text && x < COLS; text++)
		mvaddch(y, x++, *text >= ' ' && *text < DELETE ? *text : '?');
}

static void put_line(struct screen *screen, const char *text, attr_t attributes)
{
	attrset(attributes);
	put_text(screen->line++, 0, text);
	attrset(A_NORMAL);
}

/* Over as many lines as it takes, while half of the screen is still free. */
static void put_sentence(struct screen *screen, const char *text, attr_t attributes)
{
	while (strlen(text) > (size_t)COLS && screen->line < LINES / 2) {
		char *line __free(free) = NULL;
		const char *space = memrchr(text, ' ', COLS + 1) ?: text + COLS;

		line = funcprof_strndup(text, space - text);
		put_line(screen, line, attributes);
		text = space + (*space == ' ');
	}
	put_line(screen, text, attributes);
}

/* The titles if @row is the table's length. */
static void put_row(struct screen *screen, const struct table *table, const size_t *widths,
		    size_t row, size_t sorted, attr_t attributes)
{
	bool titles = row == table->nr_rows;
	char buffer[CELL_TEXT_MAX];
	size_t x = 0;

	attrset(attributes);
	mvhline(screen->line, 0, ' ' | attributes, COLS);
	for (size_t i = 0; i < table->nr_columns; i++) {
		const struct column *column = &table->columns[i];
		struct cell cell = {};
		const char *text;
		size_t start = x;

		if (!widths[i])
			continue;
		x += widths[i] + 2;
		if (!titles)
			table->get(table->data, row, i, &cell);
		text = titles ? funcprof_column_title(column, buffer) :
				funcprof_cell_text(&cell, column->type, buffer);
		if (column->type != CELL_TEXT)
			start += sub_sat(widths[i], strlen(text));
		attrset(i == sorted ? attributes | A_UNDERLINE : attributes);
		put_text(screen->line, start, text);
	}
	attrset(A_NORMAL);
	screen->line++;
}

/* The rows that fit between the titles and the bottom line. */
static size_t room(const struct screen *screen)
{
	return screen->line + 2 < LINES ? LINES - screen->line - 2 : 1;
}

/* So that the names are whole, figures give way from the right: their width becomes 0. */
static void make_room(const struct table *table, size_t *widths, size_t sorted)
{
	size_t width = 0;

	for (size_t i = 0; i < table->nr_columns; i++)
		width += widths[i] + (i ? 2 : 0);
	for (size_t i = table->nr_columns; i-- && width > (size_t)COLS;) {
		if (i == sorted || table->columns[i].type == CELL_TEXT)
			continue;
		width -= widths[i] + 2;
		widths[i] = 0;
	}
}

/* The rows from @first on, as a table of their own. */
struct window {
	const struct table *table;
	size_t first;
};

static void get_shown_cell(void *data, size_t row, size_t column, struct cell *cell)
{
	const struct window *window = data;

	window->table->get(window->table->data, window->first + row, column, cell);
}

static void put_table(struct screen *screen, const struct table *table, size_t first,
		      size_t selected, size_t sorted)
{
	size_t end = min_u64(table->nr_rows, first + room(screen));
	const struct table shown = {
		.columns = table->columns, .nr_columns = table->nr_columns,
		.nr_rows = sub_sat(end, first), .get = get_shown_cell,
		.data = &(struct window){ table, first },
	};
	size_t *widths __free(free) = funcprof_table_widths(&shown);

	if (sorted != NO_COLUMN)
		make_room(table, widths, sorted);
	put_row(screen, table, widths, table->nr_rows, sorted, A_BOLD);
	for (size_t row = first; row < end; row++)
		put_row(screen, table, widths, row, NO_COLUMN,
			row == selected ? A_REVERSE : A_NORMAL);
}

static size_t sorted_column(const struct function_table *table)
{
	for (size_t i = 0; i < table->keys.count; i++)
		if (table->keys.items[i] == table->sort.items[0])
			return i;
	return NO_COLUMN;
}

static void draw_functions(struct screen *screen)
{
	const struct function_table *table = &screen->table;
	char *state = funcprof_asprintf("Sorted by %s%s%s%s",
					funcprof_key_names()[table->sort.items[0]],
					screen->view.reverse ? ", reversed" : "",
					*screen->search ? "; filter: " : "", screen->search);

	put_line(screen, state, A_NORMAL);
	free(state);
	screen->selected = min_u64(screen->selected, sub_sat(table->table.nr_rows, 1));
	screen->first = min_u64(screen->first, screen->selected);
	screen->first = max_u64(screen->first, sub_sat(screen->selected + 1, room(screen)));
	put_table(screen, &table->table, screen->first, screen->selected, sorted_column(table));
}

static void draw_histogram(struct screen *screen)
{
	const struct function *opened = screen->opened->symbols[0];
	const struct function *function = funcprof_find(screen->interval, opened->name,
							opened->module, opened->offset) ?: opened;
	char *title __free(free) = funcprof_describe_calls(screen->interval, function);
	struct bars bars;

	put_line(screen, title, A_BOLD);
	if (screen->interval->stock)
		put_line(screen, "The stock profiler keeps no histograms.", A_NORMAL);
	funcprof_bars(&bars, function->buckets, function->nr_buckets, room(screen));
	put_table(screen, &bars.table, 0, NO_COLUMN, NO_COLUMN);
	funcprof_bars_free(&bars);
}

static void draw_interval(struct screen *screen)
{
	struct strings lines __free(strings) = {};
	size_t nr_losses;

	funcprof_describe_losses(screen->interval, &lines);
	nr_losses = lines.count;
	funcprof_describe(screen->interval, &lines);
	for (size_t i = 0; i < lines.count; i++)
		put_sentence(screen, lines.items[i], i < nr_losses ? A_STANDOUT : A_NORMAL);
	if (screen->opened)
		draw_histogram(screen);
	else if (screen->table.table.get)
		draw_functions(screen);
	else
		put_line(screen, funcprof_last_error(), A_STANDOUT);
}

static void draw(struct screen *screen)
{
	const char *keys = screen->opened ? "Esc back  p pause  q quit" :
			   "< > sort  r reverse  / filter  Enter histogram  p pause  q quit";
	char *bottom = screen->typing ? funcprof_asprintf("Filter: %s_", screen->search) :
		       funcprof_asprintf("%s%s", screen->paused ? "PAUSED  " : "", keys);

	erase();
	screen->line = 0;
	if (screen->interval)
		draw_interval(screen);
	else
		put_line(screen, "Waiting for the first interval", A_NORMAL);
	screen->line = LINES - 1;
	mvhline(screen->line, 0, ' ', COLS);
	put_line(screen, bottom, A_BOLD);
	refresh();
	free(bottom);
}

static void rebuild(struct screen *screen)
{
	funcprof_function_table_free(&screen->table);
	if (screen->interval &&
	    funcprof_function_table(&screen->table, screen->interval, &screen->view))
		funcprof_function_table_free(&screen->table);
}

void funcprof_screen_update(struct screen *screen, struct profile *interval)
{
	if (screen->paused && screen->interval) {
		funcprof_profile_free(interval);
		return;
	}
	funcprof_profile_free(screen->interval);
	screen->interval = interval;
	rebuild(screen);
	draw(screen);
}

void funcprof_screen_resize(struct screen *screen)
{
	struct winsize size;

	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_row && size.ws_col)
		resizeterm(size.ws_row, size.ws_col);
	draw(screen);
}

static void move_sort(struct screen *screen, bool right)
{
	const struct keys *keys = &screen->table.keys;
	size_t column = sorted_column(&screen->table);

	if (!keys->count)
		return;
	column = column == NO_COLUMN ? 0 : (column + (right ? 1 : keys->count - 1)) % keys->count;
	screen->view.sort = (struct keys){ { keys->items[column] }, 1 };
	screen->view.columns = *keys;
	screen->selected = 0;
}

static void open_histogram(struct screen *screen)
{
	const struct function *function;

	if (screen->selected >= screen->table.table.nr_rows || screen->view.by_module)
		return;
	function = screen->table.rows[screen->selected].function;
	screen->opened = funcprof_profile_new("");
	funcprof_intern(screen->opened, function->name, function->module, function->offset);
}

static void type_search(struct screen *screen, int key)
{
	size_t length = strlen(screen->search);

	if (key == ESCAPE)
		length = 0;
	else if (key == KEY_BACKSPACE || key == DELETE || key == '\b')
		length = sub_sat(length, 1);
	else if (key > ' ' && key < DELETE && length + 1 < sizeof(screen->search))
		screen->search[length++] = key;
	screen->search[length] = '\0';
	screen->typing = key != ESCAPE && key != '\n' && key != KEY_ENTER;
	screen->selected = 0;
}

static void move_cursor(struct screen *screen, int key)
{
	size_t page = max_u64(LINES / 2, 1);

	if (key == KEY_UP || key == 'k' || key == KEY_PPAGE)
		screen->selected = sub_sat(screen->selected, key == KEY_PPAGE ? page : 1);
	else if (key == KEY_DOWN || key == 'j' || key == KEY_NPAGE)
		screen->selected += key == KEY_NPAGE ? page : 1;
	else if (key == KEY_HOME || key == KEY_END)
		screen->selected = key == KEY_END ? screen->table.table.nr_rows : 0;
	screen->selected = min_u64(screen->selected, sub_sat(screen->table.table.nr_rows, 1));
}

static void handle_key(struct screen *screen, int key)
{
	bool enter = key == '\n' || key == KEY_ENTER;

	if (screen->typing) {
		type_search(screen, key);
	} else if (key == 'p' || key == ' ') {
		screen->paused = !screen->paused;
	} else if (screen->opened) {
		if (enter || key == ESCAPE || key == KEY_LEFT) {
			funcprof_profile_free(screen->opened);
			screen->opened = NULL;
		}
	} else if (enter) {
		open_histogram(screen);
	} else if (key == '<' || key == KEY_LEFT || key == '>' || key == KEY_RIGHT || key == 's') {
		move_sort(screen, key != '<' && key != KEY_LEFT);
	} else if (key == 'r') {
		screen->view.reverse = !screen->view.reverse;
	} else if (key == '/' || key == ESCAPE) {
		screen->search[0] = '\0';
		screen->typing = key == '/';
	} else {
		move_cursor(screen, key);
	}
}

bool funcprof_screen_keys(struct screen *screen)
{
	for (int key = getch(); key != ERR; key = getch()) {
		if (key == 'q' && !screen->typing)
			return false;
		handle_key(screen, key);
		rebuild(screen);
	}
	draw(screen);
	return true;
}
